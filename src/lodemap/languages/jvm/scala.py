from lodemap.languages.jvm.lowering import JvmLowering
class Scala(JvmLowering): pass
