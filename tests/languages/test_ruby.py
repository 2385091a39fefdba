from marks import check_links


def test_constants_are_found_lexically_and_classes_reopen(make_project):
    check_links(
        make_project,
        """
        --- a.rb
        class Ticket
          def self.issue; end
        end
        module Rail
          class Ticket # @ticket
            def self.issue; end # @issue
            def punch; end
          end
        end
        --- b.rb
        class Rail::Ticket
          def fold; end # @fold
        end
        --- c.rb
        module Rail
          class Guard
            def check
              Ticket.issue # issue->issue
              Ticket.new.fold # new->ticket fold->fold
              String.new # new->external
            end
          end
        end
    """,
    )


def test_mixins_singletons_and_super(make_project):
    check_links(
        make_project,
        """
        --- a.rb
        module Early
          def run; end # @early
        end
        module Late
          def walk; end # @late
          def run; end
        end
        module Finder
          def find; end # @find
        end
        class Base
          def walk; end
          def rest; end # @base
        end
        class Runner < Base
          prepend Early
          include Late
          extend Finder
          class << self
            def walk; end # @singleton
          end
          def self.start
            walk # walk->singleton
            find # find->find
          end
          def run; end
          def rest
            walk # walk->late
            run # run->early
            super # rest->base
            puts 1 # puts->external
          end
        end
    """,
    )


def test_instance_variables_readers_and_blocks_carry_types(make_project):
    check_links(
        make_project,
        """
        --- pets.rb
        class Cat
          def speak; end # @cat
          alias purr speak
        end
        class Dog
          def speak; end # @dog
        end
        --- home.rb
        class Home
          attr_reader :cat # @reader
          def initialize(guest)
            @cat = Cat.new
            @guest = guest
            @dogs = []
            @dogs << Dog.new
          end
          def each_dog
            @dogs.each { |dog| yield dog }
          end
          def run(pet)
            cat.speak # cat->reader speak->cat
            cat.purr # purr->cat
            @guest.speak # speak->dog
            @dogs.map(&:speak) # speak->dog
            each_dog { |one| one.speak } # speak->dog
            pet.speak if pet.is_a?(Cat) # speak->cat
            pet.speak # speak->unknown
          end
        end
        Home.new(Dog.new)
    """,
    )


def test_hierarchy_references_and_cycles(make_project):
    project = make_project("""
        --- a.rb
        require_relative "b"
        class Pet
          def speak; end
          def greet = speak
        end
        --- b.rb
        require_relative "a"
        class Cat < Pet
          def speak; end
        end
    """)
    assert [row.name for row in project.api.implementers("Pet").results] == ["Cat"]
    assert [row.name for row in project.api.supertypes("Cat").results] == ["Pet"]
    assert [row.name for row in project.api.impact("Cat.speak").results] == ["Pet.greet"]
    assert [(row.path, row.line) for row in project.api.refs("Pet").results] == [("b.rb", 2)]
    assert [cycle.files for cycle in project.api.cycles().results] == [["a.rb", "b.rb"]]


def test_classes_made_by_calls_and_blocks_with_another_self(make_project):
    check_links(
        make_project,
        """
        --- lib/shapes.rb
        module Shapes
          Point = Struct.new(:x) do # @x
            def area; x; end # @point x->x
          end
          class Box
            def self.[](size) = new
            def area; end # @box
            def run
              Point.new(1).area # area->point
              Point.new(1).instance_eval { area } # area->point
              Box[2].area # area->box
            end
          end
        end
        --- spec/box_spec.rb
        RSpec.describe Shapes::Box do
          let(:corner) { Shapes::Point.new(0) }
          it "has an area" do
            described_class.new.area # area->box
            subject.area # area->box
            corner.area # area->point
          end
        end
    """,
    )


def test_methods_defined_in_blocks_stay_in_them(make_project):
    check_links(
        make_project,
        """
        --- lib/app.rb
        class App
          def call; end # @call
          def run
            Class.new { def call; end }
            def body.call; end
            call # call->call
          end
        end
        class Other; def call; end; end
        --- spec/first_spec.rb
        describe "first" do
          before { @app = App.new }
          it "runs" do
            env = env(1) # env->first
            @app.call # call->call
          end
          def env(size); end # @first
        end
        describe "second" do
          def env(size); end # @second
          it("runs") { env(2) } # env->second
        end
    """,
    )
