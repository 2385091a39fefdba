module example.test/draw

go 1.22
