"""Functions that are typed as text, such as `formula:abs(u.age - v.age)`. The text is never run."""
