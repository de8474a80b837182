"""Text to tokens: markup, languages, sentences, and what is known of each word."""
