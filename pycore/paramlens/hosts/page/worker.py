"""What static/js/worker.js imports. Only text crosses between the two, never an exception."""

import gc
import pkgutil

from . import late_modules
from .engine import answer

late_modules.install(frozenset((pkgutil.get_data(__name__, "late.txt") or b"").decode().split()))
# Looking for cycles stalls a drag or a large header. Modules live for ever, and we make few cycles.
gc.freeze()
gc.set_threshold(50_000)


def serve(request: str) -> str:
    """The reply, which is a JSON object; or the path of a file to fetch first; or a fault."""
    try:
        return answer(request)
    except late_modules.NotFetched:
        return late_modules.ARCHIVE
    except Exception as error:
        return f"{type(error).__name__}: {error}"
