"""What words mean, in any language: a glossary of labels, and word vectors for all the rest."""
