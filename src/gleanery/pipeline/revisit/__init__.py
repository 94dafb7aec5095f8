"""What a later harvest adds: the drift check, quarantine, and moved and gone pages."""
