"""Marking a class's brains: rosters, goals and copies."""
