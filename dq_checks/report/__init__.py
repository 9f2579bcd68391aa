"""Results for people and programs outside Dagster."""
