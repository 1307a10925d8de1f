"""Homework sheets and their keys."""
