"""Read a site's folder. Whatever is wrong in it is named by file, line and cause."""
