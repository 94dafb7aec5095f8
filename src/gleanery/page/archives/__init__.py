"""Pages that were saved: files, browsers' saves and WARC archives."""
