"""The application and its main window, into which the features are put."""
