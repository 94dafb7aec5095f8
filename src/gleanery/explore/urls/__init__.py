"""What one URL says."""
