"""Every script, table and model file that the product writes."""
