"""Reading a table from a file, in three stages:

    cells   a grid of text, from delimited.py, documents.py or workbooks.py, with its header.py;
            maps.py unfolds a Karnaugh map
    kinds   what each column holds: bits, numbers, categories or labels
    roles   which columns are inputs, which are outputs, and which are left out; marks.py finds
            what the file itself says about that

assembly.py then builds the table. Whatever cannot be told for sure is asked, not guessed.
"""
