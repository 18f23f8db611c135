"""What `adapt` writes: a starting model, and the corrections that a site's table, labels or teachers taught."""
