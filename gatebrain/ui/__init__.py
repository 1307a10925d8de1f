"""What the screens and the commands are built from: drawing, widgets, dialogs and the session."""
