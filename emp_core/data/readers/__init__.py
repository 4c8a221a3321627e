"""From files to graphs. `registry` lists the formats, whose readers are in `formats` and `tables`."""
