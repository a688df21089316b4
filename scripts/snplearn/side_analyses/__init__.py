"""What the config's `studies` asks for, one folder each."""
