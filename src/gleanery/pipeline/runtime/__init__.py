"""What the stages run on: page readers, the crash journal and progress."""
