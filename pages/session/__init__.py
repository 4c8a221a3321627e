"""What lasts between a visitor's clicks: settings, data, jobs and their messages."""
