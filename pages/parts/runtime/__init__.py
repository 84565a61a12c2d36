"""The server around the pages: middleware, shared jobs and warming up."""
