"""`genelink serve`: the HTTP API and the page.

A request passes `guard`, is read by `bodies`, waits its turn in `scheduler`, and is answered by
`jobs`. `app` holds the routes.
"""
