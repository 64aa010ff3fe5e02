chain: main.c overlap.c
	$(CC) -O2 -o $@ $^
