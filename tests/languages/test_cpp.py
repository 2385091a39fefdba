from marks import check_links

PETS = """
        --- pets.h
        struct Cat {
            void speak(); // @cat
        };
        struct Dog {
            void speak(); // @dog
        };
"""


def test_namespaces_and_using(make_project):
    check_links(
        make_project,
        """
        --- lib.h
        namespace audio { inline namespace v2 {
        void play(); // @declared
        namespace deep::down { inline void dig() {} } // @dig
        } }
        namespace video {
        void play();
        using audio::deep::down::dig;
        }
        namespace pit = audio::deep::down;
        --- lib.cc
        #include "lib.h"
        namespace { void warm() {} } // @warm
        namespace audio { static void tune() {} } // @tune
        void audio::play() { warm(); tune(); } // @audio warm->warm tune->tune
        namespace video { void play() {} } // @video
        --- main.cc
        #include "lib.h"
        using std::swap;
        namespace video { void show() { play(); } } // play->video
        void run() {
            ::audio::play(); // play->audio
            video::dig(); // dig->dig
            pit::dig(); // dig->dig
            warm(); // warm->external
            swap(1, 2); // swap->external
            using namespace audio;
            play(); // play->audio
        }
    """,
    )


def test_namespaces_that_headers_and_macros_open(make_project):
    check_links(
        make_project,
        """
        --- lib.h
        #define LIB_BEGIN namespace lib {
        #define LIB_END }
        LIB_BEGIN
        inline void greet() {} // @greet
        LIB_END
        namespace tools { inline void wave() {} } // @wave
        using namespace tools;
        --- main.cc
        #include "lib.h"
        void run() { lib::greet(); wave(); } // greet->greet wave->wave
    """,
    )


def test_members_defined_outside_their_class(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- home.h
        #include "pets.h"
        class HOME_API Home final {
            Q_OBJECT
          public:
            explicit Home(int rooms = 1);
            static Home* find();
            Cat& pet() const LOCKS_EXCLUDED(mutex_);
          public slots:
            void wake();
          private:
            struct Garden;
            Garden* garden_ GUARDED_BY(mutex_);
            Cat cat_{};
        };
        --- home.cc
        #include "home.h"
        struct Home::Garden { Dog dog; };
        Home::Home(int rooms) : garden_(new Garden) {} // @new
        Home* Home::find() { return new Home(); } // @find Home->new
        Cat& Home::pet() const { return cat_; } // @pet
        void Home::wake() {
            garden_->dog.speak(); // speak->dog
            this->pet().speak(); // pet->pet speak->cat
            Home other(2); // Home->new
            Home::find()->cat_.speak(); // find->find speak->cat
        }
    """,
    )


def test_auto_containers_and_smart_pointers(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.cc
        #include "pets.h"
        struct Box { Box(int size); void reset(); }; // @box
        template <class T> struct Ref { T* operator->(); void speak(); }; // @ref
        void run(std::vector<std::unique_ptr<Cat>>& cats, std::map<int, Dog*>* dogs, Ref<Dog> ref) {
            cats[0]->speak(); // speak->cat
            for (const auto& cat : cats) cat->speak(); // speak->cat
            for (auto& [id, dog] : *dogs) dog->speak(); // speak->dog
            dogs->find(1)->second->speak(); // speak->dog
            if (auto* dog = (*dogs)[1]) dog->speak(); // speak->dog
            auto box = std::make_shared<Box>(1); // Box->box
            box.reset(); // reset->external
            box->reset(); // reset->box
            std::move(cats.back()).get()->speak(); // speak->cat
            ref->speak(); // speak->dog
            ref.speak(); // speak->ref
            static_cast<Dog*>(nullptr)->speak(); // speak->dog
        }
    """,
    )


def test_templates_and_lambdas(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.cc
        #include "pets.h"
        template <class T> struct Cage { T& open(); using Pet = T; };
        template <class T> T& Cage<T>::open() { return *new T; } // @open
        template <class T> T first(const std::vector<T>& all) { return all[0]; } // @first
        template <class T> auto make() -> T* { return nullptr; }
        struct Kennel : Cage<Dog> {};
        void visit(std::function<void(Dog&)> visitor);
        void run(Kennel kennel, std::vector<Cat> cats) {
            kennel.open().speak(); // open->open speak->dog
            first(cats).speak(); // first->first speak->cat
            make<Dog>()->speak(); // speak->dog
            Cage<Cat>::Pet pet;
            pet.speak(); // speak->cat
            auto get = [&] { return cats.front(); };
            get().speak(); // get->local speak->cat
            visit([](auto& dog) { dog.speak(); }); // speak->dog
        }
    """,
    )


def test_overloads(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- put.h
        #include "pets.h"
        struct Name { Name(const char* text); };
        void put(int number);
        void put(double number);
        void put(const Cat& cat);
        void put(Cat* cat);
        void put(Name name, bool loud = false);
        --- put.cc
        #include "put.h"
        void put(int number) {} // @int
        void put(double number) {} // @double
        void put(const Cat& cat) {} // @reference
        void put(Cat* cat) {} // @pointer
        void put(Name name, bool loud) {} // @name
        --- other.cc
        void put(char letter) {}
        --- main.cc
        #include "put.h"
        struct Kitten : Cat {};
        void say(const char* format, va_list rest);
        void say(const char* format, ...); // @dots
        void run(Kitten kitten) {
            put('a'); // put->int
            put(1.5); // put->double
            put(kitten); // put->reference
            put(&kitten); // put->pointer
            put("Tom"); // put->name
            say("%s", "Tom"); // say->dots
        }
    """,
    )


def test_operators_and_lookup_by_argument(make_project):
    project = check_links(
        make_project,
        """
        --- a.cc
        namespace geo {
        struct Point {
            Point operator+(const Point& other) const; // @plus
            int length() const; // @length
            friend bool operator==(Point a, Point b) { return true; } // @equal
        };
        struct Line {};
        std::ostream& operator<<(std::ostream& out, const Line& line);
        std::ostream& operator<<(std::ostream& out, const Point& point); // @print
        void draw(Point point); // @draw
        }
        bool run(geo::Point a, geo::Point* all, int n) {
            (a + all[n + 1]).length(); // operator+->plus length->length
            std::cout << a; // operator<<->print
            draw(a); // draw->draw
            return a == *all && all + 1 == all; // operator==->equal
        }
    """,
    )
    assert [row.line for row in project.api.callers("operator==").results] == [16]


def test_what_a_class_takes_from_its_base(make_project):
    check_links(
        make_project,
        """
        --- a.cc
        struct Base {
            Base(int size);
            void put(int number); // @number
            virtual void draw(); // @draw
        };
        struct Heir : Base {
            using Base::Base;
            using Base::put;
            void put(const char* text); // @text
            void draw() override { Base::draw(); } // draw->draw
          signals:
            void drawn(); // @drawn
        };
        void run(Heir heir, QSharedPointer<Heir> shared, std::tuple<int, Base> both) {
            heir.put(1); // put->number
            shared->put("a"); // put->text
            std::get<1>(both).draw(); // draw->draw
            emit heir.drawn(); // drawn->drawn
        }
    """,
    )


def test_arguments_of_a_declaration_are_code(make_project):
    check_links(
        make_project,
        """
        --- a.cc
        struct Lock { Lock(int mutex, int name); }; // @lock
        int label(int id); // @label
        void run(int mutex, int id) {
            Lock lock(mutex, label(id)); // Lock->lock label->label
        }
    """,
    )


def test_a_test_sees_the_members_of_its_fixture(make_project):
    project = check_links(
        make_project,
        """
        --- a_test.cc
        namespace {
        class Shelf : public testing::Test { protected: void Fill() {} }; // @shelf
        TEST_F(Shelf, Fill) { Fill(); } // Fill->shelf
        }
        --- b_test.cc
        class Shelf : public testing::Test { protected: void Fill() {} }; // @other
        TEST_F(Shelf, Empty) { Fill(); } // Fill->other
    """,
    )
    assert [row.name for row in project.api.impact("b_test.cc#Shelf.Fill").results] == ["Shelf.Shelf_Empty"]


SHAPES = """
        --- shape.h
        namespace art {
        struct Shape {
            virtual ~Shape() = default;
            virtual int area() const = 0;
        };
        class Square : public Shape {
          public:
            int area() const override;
            int side;
        };
        }
        --- shape.cc
        #include "shape.h"
        using namespace art;
        int Square::area() const { return side * side; }
        int measure(const Shape& shape) { return shape.area(); }
"""


def test_hierarchy(make_project):
    api = make_project(SHAPES).api
    assert [row.name for row in api.implementers("Shape").results] == ["art.Square"]
    assert [row.name for row in api.supertypes("Square").results] == ["art.Shape"]
    assert [(row.path, row.line) for row in api.implementers("Shape::area").results] == [("shape.cc", 3)]
    assert [row.name for row in api.impact("Square::area").results] == ["measure"]
    assert [(row.line, row.role) for row in api.refs("Square::side").results] == [(3, "read"), (3, "read")]


def test_outline(make_project):
    rows = make_project(SHAPES).api.outline("shape.h").results
    assert [(row.line, row.kind) for row in rows] == [
        (1, "namespace"), (2, "struct"), (3, "method"), (4, "method"), (6, "class"), (8, "method"), (9, "field"),
    ]  # fmt: skip


def test_a_forward_declaration_makes_no_cycle(make_project):
    project = make_project("""
        --- lens.hpp
        #include "mount.hpp"
        class Camera;
        class Lens {};
        --- mount.hpp
        #include "lens.hpp"
        class Mount {};
        --- camera.hpp
        #include "lens.hpp"
        class Camera {};
    """)
    assert [cycle.files for cycle in project.api.cycles().results] == [["lens.hpp", "mount.hpp"]]


def test_a_file_s_own_function_overloads_those_of_its_namespace(make_project):
    check_links(
        make_project,
        """
        --- path.h
        void Clean(char* path, int size); // @shared
        --- path_test.cc
        #include "path.h"
        namespace {
        void Clean(char* path) {} // @own
        }
        void Run(char* path) {
            Clean(path); // Clean->own
            Clean(path, 1); // Clean->shared
        }
    """,
    )


def test_a_namespace_that_a_macro_opens_may_also_be_written_out(make_project):
    check_links(
        make_project,
        """
        --- format.hpp
        #define BEGIN_DETAIL namespace detail {
        #define END_DETAIL }
        namespace detail {
        inline int bits() { return 8; } // @bits
        }
        namespace other {
        inline int bytes() { return 1; }
        }
        BEGIN_DETAIL
        inline int width() { return bits() + bytes(); } // bits->bits bytes->external
        END_DETAIL
    """,
    )


def test_among_very_many_operators_the_one_for_the_operand_s_class_is_found(make_project):
    others = "".join(f"struct T{n} {{}}; Log& operator<<(Log& log, T{n} t) {{}} " for n in range(400))
    check_links(
        make_project,
        f"""
        --- log.cc
        struct Log {{}}; struct Cat {{}};
        {others}
        Log& operator<<(Log& log, const Cat& cat) {{}} // @cat
        void Run(Log& log, Cat cat) {{ log << cat; }} // operator<<->cat
    """,
    )


def test_a_prototype_leads_to_the_body_that_linux_would_build(make_project):
    check_links(
        make_project,
        """
        --- process.h
        struct Process { void Start(); void Stop(); };
        --- process-darwin.cc
        #include "process.h"
        void Process::Start() {}
        --- process-posix.cc
        #include "process.h"
        void Process::Start() {} // @start
        #ifdef _WIN32
        void Process::Stop() {}
        #else
        void Process::Stop() {} // @stop
        #endif
        --- main.cc
        #include "process.h"
        void Run(Process process) { process.Start(); process.Stop(); } // Start->start Stop->stop
    """,
    )


def test_the_receiver_chooses_between_a_method_and_its_const_twin(make_project):
    check_links(make_project, """
        --- node.h
        struct Node {
            Node* next();
            const Node* next() const;
            void look() const;
            void touch();
            Node* parent;
        };
        struct List {
            Node head;
            void look() const { head.next(); }  // next->const
            void touch() { head.next(); }  // next->mutable
        };
        --- node.cpp
        #include "node.h"
        const Node* Node::next() const { return parent->next(); }  // @const next->mutable
        Node* Node::next() { return 0; }  // @mutable
        void Node::look() const { next()->next(); }  // next->const
        void Node::touch() {
            next()->next();  // next->mutable
            static_cast<const Node*>(this)->next();  // next->const
        }
        void walk(const Node& fixed, Node* loose) {
            fixed.next();  // next->const
            loose->next();  // next->mutable
            const Node* seen = loose;
            seen->next();  // next->const
        }
    """)


def test_a_suffix_types_a_number_and_a_tie_is_a_guess_unless_one_overload_has_the_call(make_project):
    check_links(make_project, """
        --- a.cpp
        void put(int n) {}
        void put(unsigned n) {}  // @unsigned
        void load(lib::Stream& in) {}  // @stream
        void load(lib::Text text) { load(lib::open(text)); }  // load->stream
        void go() {
            put(1U);  // put->unsigned
            load(lib::any());  // load->unknown
        }
    """)


def test_a_macro_may_open_several_namespaces(make_project):
    check_links(make_project, """
        --- a.cpp
        #define IMPL_BEGIN namespace xml { namespace impl {
        #define IMPL_END } }
        IMPL_BEGIN
        int length(int n) { return n; }  // @length
        IMPL_END
        namespace xml { int size() { return impl::length(1); } }  // length->length
    """)


def test_a_variable_with_a_struct_tag_and_braces_is_no_struct(make_project):
    project = make_project({"a.cpp": "struct Net {\n struct stat status{};\n struct ::io::port first{0};\n};\n"})
    assert [project.api.definition(name).results[0].kind for name in ("status", "first")] == ["field", "field"]


def test_a_pointer_to_a_type_behind_a_macro_chooses_the_overload_for_such_pointers(make_project):
    check_links(make_project, """
        --- a.cpp
        #define TEXT_CHAR char
        typedef TEXT_CHAR letter;
        void set(bool on) {}
        void set(const letter* text) {}  // @text
        void go(const letter* name) { set(name); }  // set->text
    """)
