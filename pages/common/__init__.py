"""What the pages share: settings, data, jobs, messages, the sidebar and the figure component."""
