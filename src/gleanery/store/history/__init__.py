"""What has changed: the changes of records, their former values, and the messages that tell a webhook."""
