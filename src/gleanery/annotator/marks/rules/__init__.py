"""Makes the rule that some clicks stand for, judged on the whole sample."""
