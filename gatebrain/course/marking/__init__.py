"""Marking a class's brains and circuits: rosters, goals and copies."""
