variable "size" { default = 1 }
locals { name = upper(var.size) }
resource "aws_s3" "logs" { a = "${local.name}-${data.aws_x.y.id}"
 b = [for k in module.net.ids : aws_s3.logs[0].id] }
