"""Values to text and pictures, for the app and the commands alike."""
