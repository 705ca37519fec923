"""What the app shows. Panes and actions read it, and only `tui.app.control` changes it."""
