"""How a refusal names an object's type."""


def type_name(value: object) -> str:
    """With its library, as in `igraph.Graph`, since many libraries have a class called Graph."""
    library = type(value).__module__.split(".")[0]
    return type(value).__name__ if library == "builtins" else f"{library}.{type(value).__name__}"
