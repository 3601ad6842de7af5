"""Tells kinds of text apart, and reads those whose syntax would hide or split their words."""
