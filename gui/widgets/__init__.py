"""Small widgets, actions and dialogs that several panels use."""
