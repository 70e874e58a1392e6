"""Site rules: selectors that mend a method's answer on one site, and proposing them for an element."""
