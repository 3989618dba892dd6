"""Step 8: categories and relevance are learnt from examples."""
