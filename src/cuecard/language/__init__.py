"""The card language: lexing, parsing, checking and evaluation, against any vocabulary of components."""
