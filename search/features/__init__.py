"""From analysed words to vectors."""
