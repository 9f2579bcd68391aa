"""What it takes to read the YAML of a dbt project as dbt does."""
