"""`python -m paramlens`."""

import sys

from .hosts.terminal.main import main

sys.exit(main())
