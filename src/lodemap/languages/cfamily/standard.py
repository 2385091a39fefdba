"""Functions of the C and POSIX libraries that projects often wrap, replace or declare again for some other build."""

from typing import Final

LIBRARY_FUNCTIONS: Final = frozenset(
    """abort abs accept access assert atexit atof atoi atol basename bind bsearch calloc chdir chmod clearerr
    clock_gettime close closedir connect dirname dlclose dlerror dlopen dlsym dup dup2 exit fclose fcntl fdopen feof
    ferror fflush fgetc fgets fileno fopen fork fprintf fputc fputs fread free fseek fstat fsync ftell ftruncate
    fwrite getc getchar getcwd getenv getline getopt getpid gettimeofday gmtime gmtime_r ioctl isalnum isalpha
    isatty isdigit isinf islower isnan isprint isspace isupper isxdigit listen localtime localtime_r lseek lstat
    malloc memchr memcmp memcpy memmem memmove memset mkdir mkstemp mktime mmap munmap nanosleep offsetof open
    opendir pclose perror pipe poll popen pread printf putc putchar puts pwrite qsort rand read readdir readlink
    realloc realpath recv remove rename rmdir select send setenv signal sleep snprintf socket sprintf srand sscanf
    stat strcasecmp strcat strchr strcmp strcpy strdup strerror strftime strlen strncasecmp strncat strncmp strncpy
    strndup strnlen strptime strrchr strstr strtod strtok strtol strtoll strtoul strtoull time tolower toupper
    unlink usleep va_arg va_copy va_end va_start vfprintf vprintf vsnprintf vsprintf write""".split()
)
