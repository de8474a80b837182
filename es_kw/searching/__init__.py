"""An application's own search body, answered with es-kw's facets and clicks."""
