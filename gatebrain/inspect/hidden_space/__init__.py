"""The rows as the last hidden layer passes them on."""
