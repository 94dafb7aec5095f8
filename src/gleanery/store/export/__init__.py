"""Record tables as files for other programs. Each writer streams, and gives notes on what its format could not hold."""
