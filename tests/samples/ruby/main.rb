require "post"

office = Post::Office.open("Leeds", staff: 1)
office.order { |letter| puts letter.stamp }
for sack in office.sacks do sack.weigh end
