"""Step 7: categories and relevance are learnt from examples."""
