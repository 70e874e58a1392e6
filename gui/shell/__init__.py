"""The main window, with its menus, docks, theme and preferences."""
