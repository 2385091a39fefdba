"""The public names of the standard packages that are most often imported whole. Java's are those of the JDK."""

from typing import Final

_LISTED: Final = {
    "java.io": (
        "BufferedInputStream BufferedOutputStream BufferedReader BufferedWriter ByteArrayInputStream "
        "ByteArrayOutputStream CharArrayReader CharArrayWriter CharConversionException Closeable Console DataInput "
        "DataInputStream DataOutput DataOutputStream EOFException Externalizable File FileDescriptor FileFilter "
        "FileInputStream FileNotFoundException FileOutputStream FilePermission FileReader FileWriter FilenameFilter "
        "FilterInputStream FilterOutputStream FilterReader FilterWriter Flushable IOError IOException InputStream "
        "InputStreamReader InterruptedIOException InvalidClassException InvalidObjectException LineNumberInputStream "
        "LineNumberReader NotActiveException NotSerializableException ObjectInput ObjectInputFilter ObjectInputStream "
        "ObjectInputValidation ObjectOutput ObjectOutputStream ObjectStreamClass ObjectStreamConstants "
        "ObjectStreamException ObjectStreamField OptionalDataException OutputStream OutputStreamWriter "
        "PipedInputStream PipedOutputStream PipedReader PipedWriter PrintStream PrintWriter PushbackInputStream "
        "PushbackReader RandomAccessFile Reader SequenceInputStream Serial Serializable SerializablePermission "
        "StreamCorruptedException StreamTokenizer StringBufferInputStream StringReader StringWriter "
        "SyncFailedException UTFDataFormatException UncheckedIOException UnsupportedEncodingException "
        "WriteAbortedException Writer"
    ),
    "java.math": ("BigDecimal BigInteger MathContext RoundingMode"),
    "java.net": (
        "Authenticator BindException CacheRequest CacheResponse ConnectException ContentHandler ContentHandlerFactory "
        "CookieHandler CookieManager CookiePolicy CookieStore DatagramPacket DatagramSocket DatagramSocketImpl "
        "DatagramSocketImplFactory FileNameMap HttpCookie HttpRetryException HttpURLConnection IDN Inet4Address "
        "Inet6Address InetAddress InetSocketAddress InterfaceAddress JarURLConnection MalformedURLException "
        "MulticastSocket NetPermission NetworkInterface NoRouteToHostException PasswordAuthentication "
        "PortUnreachableException ProtocolException ProtocolFamily Proxy ProxySelector ResponseCache "
        "SecureCacheResponse ServerSocket Socket SocketAddress SocketException SocketImpl SocketImplFactory "
        "SocketOption SocketOptions SocketPermission SocketTimeoutException StandardProtocolFamily "
        "StandardSocketOptions URI URISyntaxException URL URLClassLoader URLConnection URLDecoder URLEncoder "
        "URLPermission URLStreamHandler URLStreamHandlerFactory UnixDomainSocketAddress UnknownHostException "
        "UnknownServiceException"
    ),
    "java.nio.file": (
        "AccessDeniedException AccessMode AtomicMoveNotSupportedException ClosedDirectoryStreamException "
        "ClosedFileSystemException ClosedWatchServiceException CopyOption DirectoryIteratorException "
        "DirectoryNotEmptyException DirectoryStream FileAlreadyExistsException FileStore FileSystem "
        "FileSystemAlreadyExistsException FileSystemException FileSystemLoopException FileSystemNotFoundException "
        "FileSystems FileVisitOption FileVisitResult FileVisitor Files InvalidPathException LinkOption LinkPermission "
        "NoSuchFileException NotDirectoryException NotLinkException OpenOption Path PathMatcher Paths "
        "ProviderMismatchException ProviderNotFoundException ReadOnlyFileSystemException SecureDirectoryStream "
        "SimpleFileVisitor StandardCopyOption StandardOpenOption StandardWatchEventKinds WatchEvent WatchKey "
        "WatchService Watchable"
    ),
    "java.sql": (
        "Array BatchUpdateException Blob CallableStatement ClientInfoStatus Clob Connection ConnectionBuilder "
        "DataTruncation DatabaseMetaData Date Driver DriverAction DriverManager DriverPropertyInfo JDBCType NClob "
        "ParameterMetaData PreparedStatement PseudoColumnUsage Ref ResultSet ResultSetMetaData RowId RowIdLifetime "
        "SQLClientInfoException SQLData SQLDataException SQLException SQLFeatureNotSupportedException SQLInput "
        "SQLIntegrityConstraintViolationException SQLInvalidAuthorizationSpecException "
        "SQLNonTransientConnectionException SQLNonTransientException SQLOutput SQLPermission SQLRecoverableException "
        "SQLSyntaxErrorException SQLTimeoutException SQLTransactionRollbackException SQLTransientConnectionException "
        "SQLTransientException SQLType SQLWarning SQLXML Savepoint ShardingKey ShardingKeyBuilder Statement Struct "
        "Time Timestamp Types Wrapper"
    ),
    "java.text": (
        "Annotation AttributedCharacterIterator AttributedString Bidi BreakIterator CharacterIterator ChoiceFormat "
        "CollationElementIterator CollationKey Collator CompactNumberFormat DateFormat DateFormatSymbols "
        "DecimalFormat DecimalFormatSymbols FieldPosition Format MessageFormat Normalizer NumberFormat ParseException "
        "ParsePosition RuleBasedCollator SimpleDateFormat StringCharacterIterator"
    ),
    "java.time": (
        "Clock DateTimeException DayOfWeek Duration Instant InstantSource LocalDate LocalDateTime LocalTime Month "
        "MonthDay OffsetDateTime OffsetTime Period Year YearMonth ZoneId ZoneOffset ZonedDateTime"
    ),
    "java.util": (
        "AbstractCollection AbstractList AbstractMap AbstractQueue AbstractSequentialList AbstractSet ArrayDeque "
        "ArrayList Arrays Base64 BitSet Calendar Collection Collections Comparator ConcurrentModificationException "
        "Currency Date Deque Dictionary DoubleSummaryStatistics DuplicateFormatFlagsException EmptyStackException "
        "EnumMap EnumSet Enumeration EventListener EventListenerProxy EventObject "
        "FormatFlagsConversionMismatchException Formattable FormattableFlags Formatter FormatterClosedException "
        "GregorianCalendar HashMap HashSet Hashtable HexFormat IdentityHashMap IllegalFormatCodePointException "
        "IllegalFormatConversionException IllegalFormatException IllegalFormatFlagsException "
        "IllegalFormatPrecisionException IllegalFormatWidthException IllformedLocaleException InputMismatchException "
        "IntSummaryStatistics InvalidPropertiesFormatException Iterator LinkedHashMap LinkedHashSet LinkedList List "
        "ListIterator ListResourceBundle Locale LongSummaryStatistics Map MissingFormatArgumentException "
        "MissingFormatWidthException MissingResourceException NavigableMap NavigableSet NoSuchElementException "
        "Objects Observable Observer Optional OptionalDouble OptionalInt OptionalLong PrimitiveIterator PriorityQueue "
        "Properties PropertyPermission PropertyResourceBundle Queue Random RandomAccess ResourceBundle Scanner "
        "ServiceConfigurationError ServiceLoader Set SimpleTimeZone SortedMap SortedSet Spliterator Spliterators "
        "SplittableRandom Stack StringJoiner StringTokenizer TimeZone Timer TimerTask TooManyListenersException "
        "TreeMap TreeSet UUID UnknownFormatConversionException UnknownFormatFlagsException Vector WeakHashMap"
    ),
    "java.util.concurrent": (
        "AbstractExecutorService ArrayBlockingQueue BlockingDeque BlockingQueue BrokenBarrierException Callable "
        "CancellationException CompletableFuture CompletionException CompletionService CompletionStage "
        "ConcurrentHashMap ConcurrentLinkedDeque ConcurrentLinkedQueue ConcurrentMap ConcurrentNavigableMap "
        "ConcurrentSkipListMap ConcurrentSkipListSet CopyOnWriteArrayList CopyOnWriteArraySet CountDownLatch "
        "CountedCompleter CyclicBarrier DelayQueue Delayed Exchanger ExecutionException Executor "
        "ExecutorCompletionService ExecutorService Executors Flow ForkJoinPool ForkJoinTask ForkJoinWorkerThread "
        "Future FutureTask LinkedBlockingDeque LinkedBlockingQueue LinkedTransferQueue Phaser PriorityBlockingQueue "
        "RecursiveAction RecursiveTask RejectedExecutionException RejectedExecutionHandler RunnableFuture "
        "RunnableScheduledFuture ScheduledExecutorService ScheduledFuture ScheduledThreadPoolExecutor Semaphore "
        "SubmissionPublisher SynchronousQueue ThreadFactory ThreadLocalRandom ThreadPoolExecutor TimeUnit "
        "TimeoutException TransferQueue"
    ),
    "java.util.regex": ("MatchResult Matcher Pattern PatternSyntaxException"),
    "scala.collection.mutable": (
        "ArrayBuffer ArrayDeque BitSet Buffer Builder HashMap HashSet LinkedHashMap LinkedHashSet ListBuffer Map "
        "MultiMap PriorityQueue Queue Seq Set SortedMap SortedSet Stack StringBuilder TreeMap TreeSet"
    ),
    "scala.concurrent": ("Await Awaitable ExecutionContext Future Promise TimeoutException blocking"),
    "scala.concurrent.duration": ("Deadline Duration FiniteDuration TimeUnit"),
    "scala.io": ("BufferedSource Codec Source StdIn"),
    "scala.util": ("Either Failure Left Properties Random Right Sorting Success Try Using"),
}

STANDARD_NAMES: Final = {package: frozenset(names.split()) for package, names in _LISTED.items()}
