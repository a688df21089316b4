"""What any part of the report is drawn with."""
