module Shop.Cart (add) where
import qualified Shop.Util as U
data Cart = Empty | Cart { items :: [Item] } deriving Show
newtype Id = Id Int
type Items = [Item]
class Priced a where
  price :: a -> Int
instance Priced Cart where
  price c = 1
add :: Item -> Cart
add (Item n) y = U.log (helper y 1) $ n `plus` z
  where z = 1
add _ _ = let q = 1 in \w -> case q of Just k -> k
main = do
  r <- run
  print $ r
x <+> y = x
