"""What several pages draw: the frame, the sidebar, pickers and the figure component."""
